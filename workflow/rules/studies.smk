rule study:
    """Run one task of a study. One that measures time takes all cores, and waits until last."""
    input:
        unpack(lookup.inputs(paths.FINDINGS)),
    output:
        findings=paths.FINDINGS,
    log:
        "logs/samefold/studies/{task}.log",
    priority: lookup.priority(paths.FINDINGS)
    threads: lookup.threads(paths.FINDINGS, lambda: workflow.cores)
    resources:
        runtime=lookup.minutes(paths.FINDINGS),
    run:
        runner.run(output, log)
