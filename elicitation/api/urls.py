from django.urls import path

from elicitation.api import experts, imports, studies, team

urlpatterns = [
    path("studies/", studies.StudyList.as_view()),
    path("studies/<uuid:id>/", studies.StudyDetail.as_view()),
    path("studies/<uuid:id>/copy/", studies.Copy.as_view()),
    path("studies/<uuid:id>/rounds/", studies.Rounds.as_view()),
    path("studies/<uuid:id>/open-link/", studies.OpenLink.as_view()),
    path("studies/<uuid:id>/judgements.<slug:extension>", studies.JudgementsFile.as_view()),
    path("studies/<uuid:id>/blank.xlsx", imports.BlankWorkbook.as_view()),
    path("studies/<uuid:id>/imports/", imports.Imports.as_view()),
    path("studies/<uuid:id>/experts/", experts.ExpertList.as_view()),
    path("studies/<uuid:id>/mailings/", experts.MailingList.as_view()),
    path("studies/<uuid:id>/members/", team.MemberList.as_view()),
    path("studies/<uuid:id>/changes/", team.ChangeList.as_view()),
    path("members/<uuid:id>/", team.MemberDetail.as_view()),
    path("experts/<uuid:id>/", experts.ExpertDetail.as_view()),
    path("experts/<uuid:id>/link/", experts.ExpertLink.as_view()),
    path("experts/<uuid:id>/judgements/", experts.Judgements.as_view()),
]
