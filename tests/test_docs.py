"""The examples in the README and the manual run as they are written."""

import re
import shlex
from pathlib import Path

import pytest

from keepaway.cli.commands import dispatch

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    texts = (page.read_text(encoding="utf-8") for page in PAGES)
    return [block for text in texts for block in re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)]


@pytest.fixture(autouse=True)
def _elsewhere(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("example", blocks("python"), ids=lambda text: text.split("\n\n")[1][:30])
def test_python_examples_print_something(example, capsys):
    exec(example, {})
    assert capsys.readouterr().out.strip()


@pytest.mark.parametrize("line", re.findall(r"^keepaway (.*)", "".join(blocks("sh")), re.MULTILINE))
def test_commands_report_a_mean(line, capsys):
    assert dispatch(shlex.split(line)) == 0
    assert "Mean length" in capsys.readouterr().out


def test_the_readme_shows_what_the_demo_prints(capsys):
    dispatch(["demo"])
    printed = capsys.readouterr().out
    *scripts, clone = blocks("text")[0].splitlines()
    assert "\n".join(scripts) in printed
    # Trees can differ with the version of the library that grows them.
    ours = float(re.search(r"demo-clone.npz +([0-9.]+)", printed)[1])
    assert ours == pytest.approx(float(clone.split()[1]), rel=0.1)
    assert Path("demo-clone.gif").read_bytes().startswith(b"GIF8")
