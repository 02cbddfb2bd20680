from django.urls import path

from analysis.api import archives, clusters, datasets, links, predict, reports, rules, runs

urlpatterns = [
    path("studies/import/", archives.Import.as_view()),
    path("studies/<uuid:id>/export.zip", archives.Export.as_view()),
    path("studies/<uuid:id>/datasets/", datasets.DatasetList.as_view()),
    path("studies/<uuid:id>/runs/", runs.RunList.as_view()),
    path("studies/<uuid:id>/links/", links.Links.as_view()),
    path("studies/<uuid:id>/ranking/", runs.Ranking.as_view()),
    path("datasets/<uuid:id>/", datasets.DatasetDetail.as_view()),
    path("datasets/<uuid:id>/terms/", datasets.Terms.as_view()),
    path("runs/<uuid:id>/predict/", predict.Predict.as_view()),
    path("runs/<uuid:id>/rules/", rules.RuleList.as_view()),
    path("runs/<uuid:id>/rules.<slug:extension>", rules.RulesFile.as_view()),
    path("runs/<uuid:id>/rules/<int:number>/rows.csv", rules.RuleRows.as_view()),
    path("runs/<uuid:id>/compare/", clusters.Compare.as_view()),
    path("runs/<uuid:id>/", runs.RunDetail.as_view()),
    path("runs/<uuid:id>/cancel/", runs.Cancel.as_view()),
    path("runs/<uuid:id>/repeat/", runs.Repeat.as_view()),
    path("runs/<uuid:id>/rows.csv", reports.Rows.as_view()),
    path("runs/<uuid:id>/report/", reports.Blocks.as_view()),
    path("runs/<uuid:id>/report.<slug:extension>", reports.ReportFile.as_view()),
    path("runs/<uuid:id>/briefing/", runs.Briefing.as_view()),
    path("runs/<uuid:id>/share/", runs.Share.as_view()),
    path("runs/<uuid:id>/report/<slug:slug>.<slug:extension>", reports.BlockFile.as_view()),
]
