harbour:
  target: main
  outputs:
    main: { type: spark, method: session, host: localhost, schema: harbour }
    pull: { type: spark, method: session, host: localhost, schema: pull_7 }
