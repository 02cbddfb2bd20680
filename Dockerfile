FROM python:3.15-slim

# Charts are measured in this typeface.
RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-liberation \
    && rm -rf /var/lib/apt/lists/*

COPY . /source
RUN pip install --no-cache-dir --constraint /source/requirements.txt /source && rm -rf /source

RUN useradd --uid 1000 --create-home fuzzyweb && install -d -o fuzzyweb -m 700 /data
USER fuzzyweb
ENV FUZZYWEB_HOME=/data PYTHONUNBUFFERED=1
WORKDIR /data
EXPOSE 8000
CMD ["fuzzyweb", "serve", "--host", "0.0.0.0"]
