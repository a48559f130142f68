import re
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs/install.md").read_text()
EXAMPLES = re.findall(r"```python\n(.*?)```\s+```text\n(.*?)```", PAGE, re.DOTALL)


def test_every_example_shows_its_output():
    assert len(EXAMPLES) == PAGE.count("```python") > 0


@pytest.mark.parametrize(("code", "output"), EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_prints_what_the_page_shows(code, output, capsys):
    exec(code, {})
    assert capsys.readouterr().out == output
