from django.urls import include, path

from analysis.pages import (
    archives,
    briefing,
    clusters,
    column,
    dashboard,
    datasets,
    links,
    overview,
    predict,
    reports,
    rules,
    runs,
    terms,
    threshold,
)

study = [
    path("", overview.overview, name="overview"),
    path("ranking/", dashboard.dashboard, name="ranking"),
    path("data/", datasets.index, name="data"),
    path("analyses/", runs.index, name="analyses"),
    path("analyses/new/<slug:kind>/", runs.create, name="new-run"),
    path("links/", links.index, name="links"),
    path("export/", archives.export, name="export-study"),
]
dataset = [
    path("", datasets.detail, name="dataset"),
    path("columns/<int:number>/", column.edit, name="column"),
    path("as-criteria/", datasets.adopt, name="adopt-columns"),
    path("delete/", datasets.delete, name="delete-dataset"),
]
run = [
    path("", runs.detail, name="run"),
    path("cancel/", runs.stop, name="cancel-run"),
    path("repeat/", runs.repeat, name="repeat-run"),
    path("delete/", runs.delete, name="delete-run"),
    path("names/", clusters.rename, name="rename-clusters"),
    path("predict/", predict.predict, name="predict"),
    path("threshold/", threshold.threshold, name="threshold"),
    path("briefing/", briefing.brief, name="brief-experts"),
    path("terms/", terms.save, name="save-terms"),
    path("rules/", rules.index, name="rules"),
    path("rules.<slug:extension>", rules.index, name="rules-file"),
    path("rules/<int:number>/", rules.detail, name="rule"),
    path("rules/<int:number>/rows.csv", rules.rows, name="rule-rows"),
    path("compare/", clusters.compare, name="compare-runs"),
    path("share/", reports.share, name="share-run"),
    path("rows.csv", reports.rows, name="run-rows"),
    path("report.<slug:extension>", reports.report_file, name="run-file"),
    path("report/<slug:slug>.<slug:extension>", reports.block_file, name="run-block"),
]
shared = [
    path("", reports.shared_report, name="shared-report"),
    path("report.<slug:extension>", reports.shared_file, name="shared-file"),
    path("report/<slug:slug>.<slug:extension>", reports.shared_block, name="shared-block"),
]
urlpatterns = [
    path("studies/import/", archives.upload, name="import-study"),
    path("studies/<uuid:id>/", include(study)),
    path("datasets/<uuid:id>/", include(dataset)),
    path("runs/<uuid:id>/", include(run)),
    path("r/<slug:token>/", include(shared)),
]
