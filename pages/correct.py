"""Correct one photo's outline, tissue, scale and direction."""

from woundtrack.dashboard import routes
from woundtrack.dashboard.patient_header import show_patient_header
from woundtrack.dashboard.visit.correction import correct_photo
from woundtrack.records.visits import get_visit

found = routes.from_url("visit", get_visit)
visit = found.visit
show_patient_header(found.chart.patient)
routes.VISIT.link(
    f"Back to the visit: {found.chart.wound.details.name}", ":material/arrow_back:", visit=visit.id
)
if correct_photo(routes.photo_in_url(visit)):
    routes.VISIT.go(visit=visit.id)
