rule draw:
    """Draw one panel of the report."""
    input:
        unpack(lookup.inputs(paths.PANEL)),
    output:
        panel=paths.PANEL,
    log:
        "logs/samefold/panels/{panel}.log",
    priority: 50
    localrule: True
    run:
        runner.run(output, log)


rule report:
    """Write the page, and publish the figures, the studies' tables and the saved models."""
    input:
        unpack(lookup.inputs(stages.report)),
    output:
        stamp=stages.report,
    log:
        "logs/samefold/report.log",
    priority: 50
    localrule: True
    run:
        runner.publish(output, log)


# Snakemake deletes a job's outputs before it starts, unless the job has nothing to run. So the
# files in reports/ are named as targets only by these rules, which wait for the ones that publish.


rule published_table:
    input:
        stages.tables,
        lookup.clock(stages.tables),
    output:
        "reports/{table}",
    wildcard_constraints:
        table="|".join(map(re.escape, [*paths.TABLE_FILES, paths.SUMMARY])),


rule published_file:
    input:
        stages.report,
        lookup.clock(stages.report),
    output:
        "reports/{file}",
    wildcard_constraints:
        file="|".join(
            map(
                re.escape,
                [paths.PAGE, paths.MANUSCRIPT, paths.CONFIG_USED, *paths.FINAL_TABLE_FILES],
            )
        ),


rule published_folder:
    input:
        stages.report,
        lookup.clock(stages.report),
    output:
        directory("reports/{folder}"),
    wildcard_constraints:
        folder=f"{paths.FIGURES}|{paths.MODELS}",
