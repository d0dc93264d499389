from replay.cli.main import main

raise SystemExit(main())
