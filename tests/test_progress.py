"""Progress messages."""

import time

from ringsmith import progress


def test_only_the_innermost_step_shows_that_it_is_alive(monkeypatch, capsys):
    monkeypatch.delenv("RINGSMITH_QUIET", raising=False)
    monkeypatch.setattr(progress, "_REMINDER_SECONDS", 0.1)
    with progress.step("outer"):
        with progress.step("inner"):
            capsys.readouterr()
            time.sleep(0.6)
            within = capsys.readouterr().err
        time.sleep(0.6)
    assert ("inner" in within, "outer" in within) == (True, False)
    assert "outer" in capsys.readouterr().err
