"""The two set-ups of docs/running.md, with a self-signed certificate."""

import shutil
import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser import HOST, free_port, new_page, serve, serve_command
from tests.conftest import REPOSITORY
from tests.pages.nurse import Nurse
from tests.pages.test_sign_in import PASSWORD, from_account_menu, is_signed_out, submit
from tests.records.builders import ADMINISTRATOR, jpeg
from woundtrack.records.access import Role
from woundtrack.records.accounts import add_account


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


def works_securely(browser, clinic, url, name):
    add_account(clinic, ADMINISTRATOR, name, Role.NURSE, PASSWORD)
    with new_page(browser, ignore_https_errors=True) as page:
        assert "strict-transport-security" in page.goto(f"{url}/analyse").headers
        submit(page, {"Name": name, "Password": PASSWORD})
        nurse = Nurse(page, url, clinic)
        nurse.arrives_at("Analyse")
        (cookie,) = (one for one in page.context.cookies() if one["name"].startswith("__Host-"))
        assert cookie["secure"]
        nurse.upload(jpeg((640, 480)) + bytes(2_000_000))  # Past nginx's own limit.
        expect(page.locator(".stImage img")).to_have_js_property("naturalWidth", 640)
        from_account_menu(page, "Sign out")
        is_signed_out(page)


def test_with_a_certificate(browser, clinic, keys):
    tls = ("--certificate", str(keys / "cert.pem"), "--key", str(keys / "key.pem"))
    with serve(serve_command(clinic, *tls)) as url:
        works_securely(browser, clinic, url.replace("http", "https"), "By certificate")


@pytest.mark.skipif(not shutil.which("nginx"), reason="nginx is not installed")
def test_behind_nginx(browser, clinic, keys):
    port = free_port()
    url = f"https://{HOST}:{port}"
    with serve(serve_command(clinic, "--proxy", HOST, "--url", url)) as upstream:
        with nginx(keys, port, upstream):
            works_securely(browser, clinic, url, "By proxy")
        # The proxy over plain HTTP, and then another machine that claims to be the proxy.
        for source, scheme in ((HOST, "http"), ("127.0.0.2", "https")):
            around = HTTPConnection(urlsplit(upstream).netloc, source_address=(source, 0))
            around.request("GET", "/sign-in", headers={"X-Forwarded-Proto": scheme})
            assert b"not encrypted" in around.getresponse().read()
            around.close()
