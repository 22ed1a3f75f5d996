"""Independent solvers behind one interface. They share no search and no propagation."""
