rule study:
    """Run one task of a study. One that measures time takes all cores, and waits until last."""
    input:
        unpack(lookup.inputs(paths.FINDINGS)),
    output:
        findings=paths.FINDINGS,
    log:
        "logs/samefold/studies/{task}.log",
    priority: runner.urgency(paths.FINDINGS)
    threads: lambda wildcards: workflow.cores if lookup.runs_alone(wildcards) else 1
    resources:
        runtime=lookup.minutes(paths.FINDINGS),
    run:
        runner.attempt(output, log)
