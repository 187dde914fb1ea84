from pgmdsl.cli import main

main()
