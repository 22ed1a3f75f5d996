"""Any SAT solver that is a program, run as the SAT competition runs it."""
