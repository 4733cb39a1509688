import os
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import yaml

from tests.support import ROOT, run_python


@pytest.mark.full
def test_evaluate_loads_it_from_a_stand_in_for_the_hub(tmp_path):
    space = tmp_path / "hub/spaces/someone/wsmd/resolve/main"
    subprocess.run(["make", "-s", "static-files", f"OUT={space}"], cwd=ROOT, check=True)
    about = yaml.safe_load((space / "README.md").read_text().split("---")[1])
    assert about["sdk"] == "static" and (space / about["app_file"]).is_file()
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "hub")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        stand_in = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "NO_PROXY": "127.0.0.1"}
        caches = dict.fromkeys(["HF_HOME", "HF_MODULES_CACHE"], str(tmp_path / "cache"))
        try:
            printed = run_python(
                "import evaluate; print(type(evaluate.load('someone/wsmd')).__module__)",
                env=os.environ | stand_in | caches | {"HF_UPDATE_DOWNLOAD_COUNTS": "0"},
                cwd=tmp_path,
            )
        finally:
            hub.shutdown()
    assert printed.strip() == "wsmd_metric.metric.module"
