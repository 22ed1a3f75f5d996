from sudoku_cp.cli.app import main

main()
