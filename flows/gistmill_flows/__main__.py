from gistmill_flows.cli import main

main()
