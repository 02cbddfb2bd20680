from django.urls import path

from analysis.api import archives, datasets, runs

urlpatterns = [
    path("studies/import/", archives.Import.as_view()),
    path("studies/<uuid:id>/export.zip", archives.Export.as_view()),
    path("studies/<uuid:id>/datasets/", datasets.DatasetList.as_view()),
    path("studies/<uuid:id>/runs/", runs.RunList.as_view()),
    path("studies/<uuid:id>/ranking/", runs.Ranking.as_view()),
    path("datasets/<uuid:id>/", datasets.DatasetDetail.as_view()),
    path("runs/<uuid:id>/", runs.RunDetail.as_view()),
    path("runs/<uuid:id>/cancel/", runs.Cancel.as_view()),
    path("runs/<uuid:id>/repeat/", runs.Repeat.as_view()),
    path("runs/<uuid:id>/rows.csv", runs.Rows.as_view()),
    path("runs/<uuid:id>/report/", runs.Report.as_view()),
    path("runs/<uuid:id>/report/<slug:slug>.<slug:extension>", runs.BlockFile.as_view()),
]
