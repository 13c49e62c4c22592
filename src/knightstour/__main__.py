from knightstour.cli.main import main

main()
