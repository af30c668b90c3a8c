"""The two set-ups of docs/running.md, each on a new clinic with a self-signed certificate."""

import re
import shutil
import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser import HOST, WOUNDTRACK, free_port, new_page, running, serve
from tests.conftest import REPOSITORY
from tests.pages.nurse import Nurse
from tests.pages.test_sign_in import PASSWORD, from_account_menu, is_signed_out, submit
from tests.records.builders import jpeg


@pytest.fixture
def keys(tmp_path):
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    request = f"req -x509 -newkey rsa:2048 -nodes -subj /CN={HOST} -keyout key.pem -out cert.pem"
    subprocess.run(["openssl", *request.split()], cwd=tmp_path, check=True, capture_output=True)
    return tmp_path


@contextmanager
def nginx(folder, port, upstream):
    manual = (REPOSITORY / "docs/running.md").read_text("utf-8")
    server = manual.partition("```nginx")[2].partition("```")[0]
    server = server.replace("/etc/woundtrack", str(folder)).replace("443", f"{HOST}:{port}")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = " ".join(f"{kind}_temp_path {folder};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}"
        f"http {{ access_log off; {scratch} {server.replace('http://127.0.0.1:8501', upstream)} }}"
    )
    with serve(["nginx", "-p", str(folder), "-c", "nginx.conf", "-e", "stderr"], port=port):
        yield


def new_clinic(folder, *options):
    """Its server cannot make a temporary file, through which no upload may pass."""
    *python, code = WOUNDTRACK
    command = [*python, f"import tempfile; tempfile.TemporaryFile = None; {code}", "serve"]
    return running([*command, "--data", str(folder / "clinic"), "--port", "{port}", *options])


def works_securely(browser, server, url):
    """From the printed link, which makes the first administrator once."""
    link = re.search(r"http\S+token=\S+", server.log.read_text())[0]
    assert link.startswith(f"{url}/")
    with new_page(browser, ignore_https_errors=True) as page:
        nurse = Nurse(page, url, None)
        assert "strict-transport-security" in page.goto(url).headers
        nurse.sees("Nobody administers this clinic yet")
        page.goto(link)
        submit(page, {"Name": "Ana", "Password": PASSWORD, "Password again": "three odd wards"})
        nurse.sees("The two passwords differ")
        submit(page, {"Password": PASSWORD, "Password again": PASSWORD})
        nurse.arrives_at("Worklist")
        (cookie,) = (one for one in page.context.cookies() if one["name"].startswith("__Host-"))
        assert cookie["secure"]
        page.get_by_role("link", name="Analyse a photo").click()
        nurse.arrives_at("Analyse")
        nurse.upload(jpeg((640, 480)) + bytes(2_000_000))  # Past nginx's own limit.
        expect(page.locator(".stImage img")).to_have_js_property("naturalWidth", 640)
        from_account_menu(page, "Sign out")
        is_signed_out(page)
        assert page.goto(link).status == 403


def test_with_a_certificate(browser, keys):
    tls = ("--certificate", str(keys / "cert.pem"), "--key", str(keys / "key.pem"))
    with new_clinic(keys, *tls) as server:
        works_securely(browser, server, server.url.replace("http", "https"))


@pytest.mark.skipif(not shutil.which("nginx"), reason="nginx is not installed")
def test_behind_nginx(browser, keys):
    port = free_port()
    url = f"https://{HOST}:{port}"
    with new_clinic(keys, "--proxy", HOST, "--url", url) as server:
        with nginx(keys, port, server.url):
            works_securely(browser, server, url)
        # The proxy over plain HTTP, and then another machine that claims to be the proxy.
        for source, scheme in ((HOST, "http"), ("127.0.0.2", "https")):
            around = HTTPConnection(urlsplit(server.url).netloc, source_address=(source, 0))
            around.request("GET", "/sign-in", headers={"X-Forwarded-Proto": scheme})
            assert b"not encrypted" in around.getresponse().read()
            around.close()
