rule load_data:
    """Generate a data set, or read a user's table."""
    input:
        unpack(lookup.inputs(paths.DATASET)),
    output:
        dataset=paths.DATASET,
    log:
        "logs/samefold/{dataset}/load.log",
    priority: 100
    resources:
        mem_mb=lookup.megabytes_to_read(paths.DATASET),
    run:
        runner.run(output, log)


rule load_cohort:
    """Read an external cohort as its data set was read."""
    input:
        unpack(lookup.inputs(paths.COHORT)),
    output:
        cohort=paths.COHORT,
    log:
        "logs/samefold/{dataset}/cohort_{key}.log",
    priority: 100
    resources:
        mem_mb=lookup.megabytes_to_read(paths.COHORT),
    run:
        runner.run(output, log)


rule check_settings:
    """Refuse a class or a column that the table lacks, before any training."""
    input:
        unpack(lookup.inputs(paths.SETTINGS)),
    output:
        checked=paths.SETTINGS,
    log:
        "logs/samefold/{dataset}/settings_{key}.log",
    priority: 100
    localrule: True
    run:
        runner.run(output, log)


rule make_folds:
    """Split the rows once, for all models."""
    input:
        unpack(lookup.inputs(paths.FOLDS)),
    output:
        folds=paths.FOLDS,
    log:
        "logs/samefold/{dataset}/{split}/folds.log",
    priority: 100
    localrule: True
    run:
        runner.run(output, log)


rule check_data:
    """Look for identifiers, hidden subjects, leaks and duplicates."""
    input:
        unpack(lookup.inputs(paths.CHECKS)),
    output:
        checks=paths.CHECKS,
    log:
        "logs/samefold/{dataset}/{split}/checks_{key}.log",
    priority: 50
    run:
        runner.run(output, log)
