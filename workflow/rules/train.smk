rule race:
    """On a large table, find the models that are clearly behind on growing samples."""
    input:
        unpack(lookup.inputs(paths.RACE)),
    output:
        race=paths.RACE,
    log:
        "logs/samefold/{dataset}/{split}/race_{key}.log",
    priority: 60
    resources:
        runtime=lookup.minutes(paths.RACE),
    run:
        runner.run(output, log)


rule train:
    """Fit one model on one fold, and store its predictions for the fold's test rows."""
    input:
        unpack(lookup.inputs(paths.FITS)),
    output:
        fits=paths.FITS,
    log:
        "logs/samefold/{dataset}/{split}/{model}/fit_{job}_of_{jobs}.log",
    priority: lookup.priority(paths.FITS)
    resources:
        runtime=lookup.minutes(paths.FITS),
    run:
        runner.run(output, log)


rule test_on_cohorts:
    """Fit one model on all rows, and store its predictions for the external cohorts."""
    input:
        unpack(lookup.inputs(paths.EXTERNAL)),
    output:
        tested=paths.EXTERNAL,
    log:
        "logs/samefold/{dataset}/{split}/{model}/external_{key}.log",
    priority: 20
    resources:
        runtime=lookup.minutes(paths.EXTERNAL),
    run:
        runner.run(output, log)


rule retrials:
    """Test the final model without a likely leak, on later rows, and on new accounts."""
    input:
        unpack(lookup.inputs(paths.RETRIALS)),
    output:
        result=paths.RETRIALS,
    log:
        "logs/samefold/{dataset}/{split}/retrials_{key}.log",
    priority: 55
    resources:
        runtime=lookup.minutes(paths.RETRIALS),
    run:
        runner.run(output, log)


rule final_model:
    """Refit the recommended model on all rows."""
    input:
        unpack(lookup.inputs(paths.FINAL)),
    output:
        final=paths.FINAL,
    log:
        "logs/samefold/{dataset}/{split}/final_{key}.log",
    priority: 55
    threads: lookup.final_threads(lambda: workflow.cores)
    resources:
        runtime=lookup.minutes(paths.FINAL),
    run:
        runner.run(output, log, threads)


rule importance:
    """Measure which columns matter to the final model, on test rows."""
    input:
        unpack(lookup.inputs(paths.IMPORTANCE)),
    output:
        importance=paths.IMPORTANCE,
    log:
        "logs/samefold/{dataset}/{split}/importance_{key}.log",
    priority: 54
    resources:
        runtime=lookup.minutes(paths.IMPORTANCE),
    run:
        runner.run(output, log)


rule forget_failures:
    """Make the next run try the failed fits again."""
    log:
        "logs/samefold/forget_failures.log",
    localrule: True
    run:
        logger.info(f"Forgot {cache.forget_failures()} failed jobs. Run again to retry them.")
