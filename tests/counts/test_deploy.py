"""The deployment files are valid and agree with the services. No container is run."""

import json
import re
import shutil
import subprocess
from dataclasses import fields
from pathlib import Path

import kubernetes_validate
import pytest
import redis
import yaml

from semtag.counts.budget import DEFAULT_BUDGET
from semtag_services.feeds.subscriptions import FeedSettings
from semtag_services.settings import LOCAL_BROKER, LOCAL_REDIS, MONITOR_PORTS, Settings
from semtag_services.stack import programs
from semtag_services.stack.servers import RedisServer
from semtag_services.web.options import WebSettings

ROOT = Path(__file__).parents[2]
MANIFESTS = sorted(ROOT.glob("deploy/kubernetes/*.yaml"))


def test_compose_is_valid_and_on_the_loopback_ports_of_up():
    compose = shutil.which("docker-compose") or programs.fetched("docker-compose", "docker-compose")
    command = [compose, "--profile", "*", "config", "--format", "json"]
    services = json.loads(subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout)[
        "services"
    ]
    published = {
        name: f"{port['host_ip']}:{port['published']}"
        for name, service in services.items()
        for port in service.get("ports", [])
    }
    assert published.pop("kafka") == LOCAL_BROKER
    assert f"redis://{published.pop('redis')}/0" == LOCAL_REDIS
    assert published == {"web": f"127.0.0.1:{WebSettings().web_port}"}
    assert services["kafka"]["image"].endswith(programs.KAFKA_VERSION)
    for name in MONITOR_PORTS:
        assert services[name]["command"] == ["run", name]
        given = {key: value for key, value in services[name]["environment"].items() if value}
        assert Settings.from_environment(given).brokers == ("kafka:9092",)


@pytest.mark.parametrize("manifest", MANIFESTS, ids=lambda path: path.name)
def test_manifests_fit_their_schema_and_have_probes_and_limits(manifest):
    containers = []
    for resource in yaml.safe_load_all(manifest.read_text()):
        kubernetes_validate.validate(resource, "1.34", strict=True)
        if template := resource.get("spec", {}).get("template"):
            containers += template["spec"]["containers"]
    assert containers
    for container in containers:
        assert {"livenessProbe", "readinessProbe"} <= set(container)
        assert container["resources"]["limits"]["memory"]


def test_every_variable_is_a_setting():
    known = {setting.name for kind in (Settings, WebSettings, FeedSettings) for setting in fields(kind)}
    files = [ROOT / "docker-compose.yml", ROOT / "deploy/Dockerfile", *MANIFESTS]
    used = {name.lower() for file in files for name in re.findall(r"SEMTAG_(\w+)", file.read_text())}
    assert used - known == {"home", "languages"}  # the cache's place, and an argument of the build


def test_redis_starts_with_our_configuration(tmp_path):
    class Configured(RedisServer):
        def command(self):
            place = ["--port", str(self.port), "--dir", str(self.folder)]
            return [programs.redis_server(), ROOT / "deploy/redis.conf", *place]

    with Configured(tmp_path) as server, redis.Redis.from_url(server.url) as client:
        given = client.config_get("*")
    assert (given["bind"], given["maxmemory-policy"], given["appendonly"]) == (
        "127.0.0.1",
        "noeviction",
        "yes",
    )
    assert int(given["maxmemory"]) > DEFAULT_BUDGET + WebSettings().web_index_mb * 10**6
