from celery import Celery

app = Celery("fuzzyweb", include=["fuzzyweb.jobs.worker"])
app.config_from_object("django.conf:settings", namespace="CELERY")
