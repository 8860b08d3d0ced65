"""The manual: its tutorial and its worked example as they are printed, and its links."""

import re
import shlex

from projects import ROOT

PAGE = (ROOT / "docs/how-to/validate.md").read_text()


def blocks(language, page=PAGE):
    return re.findall(rf"(?s)```{language}\n(.*?)```", page)


def test_the_tutorial_runs_and_prints_what_it_shows(project, monkeypatch):
    page = (ROOT / "docs/tutorial.md").read_text()
    monkeypatch.chdir(project.folder)
    exec(*blocks("python", page), {})
    output = "".join(project.samefold(*shlex.split(command)[1:]) for command in blocks("sh", page))
    assert blocks("text", page)[0] in output and (project / "risk.html").is_file()
    [reason] = re.findall(r'"(mean smoothness \d.*?)"', page)
    assert reason in (project / "reports/predictions/new_patients.csv").read_text()
    for part in re.findall(r"Open \*\*(.*?)\*\*", page):
        assert f"{part}</h3>" in project.page()


def test_every_link_of_the_manual_leads_somewhere():
    def anchors(file):
        headings = re.findall(r"(?m)^#+ (.*)", file.read_text())
        return {re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings}

    broken = []
    for page in (*ROOT.glob("*.md"), ROOT / "config/README.md", *ROOT.glob("docs/**/*.md")):
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            file = page.parent / path if path else page
            if not file.exists() or (anchor and anchor not in anchors(file)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


def test_the_example_runs_and_gives_the_figures_that_it_prints(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    [script], [config] = blocks("python"), blocks("yaml")
    exec(script, {})
    (project / "study.yaml").write_text(config)
    for command in blocks("sh"):
        project.samefold(*shlex.split(command)[1:])
    assert (project / "reports/validation/gbsg/index.html").is_file()

    external = project.table("external").query("`class`.isna()").set_index(["model", "metric"])
    for model in ("published", "cox", "clinic", "receptors"):
        there = external.loc[(model, "auc"), "value"]
        assert f"`{model}` | {project.overall('auc')['rotterdam', model]:.3f} | {there:.3f}" in PAGE
    ratio = external.loc["receptors", "observed_to_expected"]
    assert f"{ratio.value:.2f} times as many" in PAGE
    assert f"interval {ratio.ci_low:.2f} to {ratio.ci_high:.2f}" in PAGE
    pair = project.table("pairs").set_index(["model", "other"]).loc["clinic", "receptors"]
    assert pair.p_value > 0.05 and f"differ by {pair.difference:.3f} in AUC" in PAGE
    assert "which is enough by that standard" in project.page()
    assert set(project.table("checks").query("status == 'warning'")["check"]) == {"external_shift"}
