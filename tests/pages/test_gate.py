import asyncio
from datetime import timedelta

from tests.browser import sign_in_cookie
from tests.records.builders import ADMINISTRATOR
from woundtrack.dashboard.signin.door import Door
from woundtrack.dashboard.signin.gate import Gate
from woundtrack.dashboard.site import Site
from woundtrack.records.access import Actor, Role
from woundtrack.records.audit import AuditQuery, read_audit
from woundtrack.records.clinic import open_clinic


def test_a_refused_page_is_audited_without_its_query(tmp_path):
    clinic, site = open_clinic(tmp_path), Site("127.0.0.1", 8501)
    cookie = "=".join(sign_in_cookie(site.url, clinic, Actor("Rae", Role.RESEARCHER)))
    headers = [(b"host", b"127.0.0.1:8501"), (b"cookie", cookie.encode())]
    request = {"type": "http", "scheme": "http", "method": "GET", "headers": headers}
    gate, sent = Gate(None, Door(clinic, site, timedelta(1))), []

    async def send(message):
        sent.append(message)

    for path in ("/", "/patient"):
        asyncio.run(gate(request | {"path": path, "query_string": b"patient=typed"}, None, send))
    assert [one["status"] for one in sent if "status" in one] == [303, 403]
    lines = read_audit(clinic, ADMINISTRATOR, AuditQuery(user="Rae", grouped=False)).lines
    refusals = [(one.action, one.patient_ids) for one in lines if one.action.startswith("fail")]
    assert refusals == [("fail to open the Patient page", {})]
