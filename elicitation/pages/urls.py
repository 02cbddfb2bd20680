from django.urls import include, path

from elicitation.pages import criteria, experts, imports, panel, studies, team
from elicitation.pages.expert import compare, matrix, review, welcome

study = [
    path("criteria/", criteria.edit, name="criteria"),
    path("preview/", compare.preview, name="preview"),
    path("settings/", studies.edit_settings, name="settings"),
    path("team/", team.overview, name="team"),
    path("copy/", studies.copy, name="copy-study"),
    path("delete/", studies.delete, name="delete-study"),
    path("panel/", panel.overview, name="panel"),
    path("panel/mail/", panel.send_mail, name="send-mail"),
    path("panel/open-link/", panel.open_link, name="open-link"),
    path("panel/round/", panel.change_round, name="change-round"),
    path("panel/next-round/", panel.next_round, name="next-round"),
    path("judgements.<slug:extension>", panel.export, name="export-judgements"),
    path("blank.xlsx", imports.blank, name="blank-workbook"),
    path("import/", imports.upload, name="import"),
]
expert = [
    path("", welcome.welcome, name="welcome"),
    path("compare/", compare.resume, name="resume"),
    path("compare/<slug:slug>/", compare.compare, name="compare"),
    path("matrix/", matrix.matrix, name="matrix"),
    path("review/", review.review, name="review"),
    path("thanks/", review.thanks, name="thanks"),
]
urlpatterns = [
    path("", studies.index, name="studies"),
    path("studies/new/", studies.create, name="new-study"),
    path("studies/<uuid:id>/", include(study)),
    path("imports/<uuid:id>/", imports.preview, name="import-preview"),
    path("experts/<uuid:id>/", experts.detail, name="expert"),
    path("experts/<uuid:id>/renew/", experts.change_link, {"renew": True}, name="renew-link"),
    path("experts/<uuid:id>/revoke/", experts.change_link, {"renew": False}, name="revoke-link"),
    path("experts/<uuid:id>/erase/", experts.erase, name="erase-expert"),
    path("members/<uuid:id>/", team.change, name="member"),
    path("invitation/<slug:secret>/", team.invitation, name="invitation"),
    path("e/<slug:token>/", include(expert)),
    path("join/<slug:token>/", welcome.join, name="join"),
]
