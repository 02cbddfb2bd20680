from django.urls import include, path

from analysis.pages import archives, dashboard, datasets, overview, runs

study = [
    path("", overview.overview, name="overview"),
    path("ranking/", dashboard.dashboard, name="ranking"),
    path("data/", datasets.index, name="data"),
    path("analyses/", runs.index, name="analyses"),
    path("analyses/new/<slug:kind>/", runs.create, name="new-run"),
    path("export/", archives.export, name="export-study"),
]
dataset = [
    path("", datasets.detail, name="dataset"),
    path("as-criteria/", datasets.adopt, name="adopt-columns"),
    path("delete/", datasets.delete, name="delete-dataset"),
]
run = [
    path("", runs.detail, name="run"),
    path("cancel/", runs.stop, name="cancel-run"),
    path("repeat/", runs.repeat, name="repeat-run"),
    path("delete/", runs.delete, name="delete-run"),
    path("rows.csv", runs.rows, name="run-rows"),
    path("report/<slug:slug>.<slug:extension>", runs.block_file, name="run-block"),
]
urlpatterns = [
    path("studies/import/", archives.upload, name="import-study"),
    path("studies/<uuid:id>/", include(study)),
    path("datasets/<uuid:id>/", include(dataset)),
    path("runs/<uuid:id>/", include(run)),
]
