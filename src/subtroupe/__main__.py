from subtroupe.runners.cli.main import main

main()
