import pytest
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

from ringsmith import toolchain


@pytest.fixture
def run_benches(tmp_path, monkeypatch):
    """Runs benches of a cocotb module on Verilog files in Icarus. Each must pass."""
    monkeypatch.setenv("PATH", toolchain.icarus().search_path)

    def run(files, top, module, names, **variables):
        runner = get_runner("icarus")
        runner.build(sources=files, hdl_toplevel=top, build_dir=tmp_path)
        variables["COCOTB_LOG_LEVEL"] = "WARNING"
        results = runner.test(module, top, testcase=list(names), extra_env=variables)
        assert get_results(results) == (len(names), 0)

    return run
