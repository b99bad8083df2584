from opcheck.cli.main import main

main()
