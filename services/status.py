"""The state of the whole system, gathered from Kafka, the model's store and the workers."""

import asyncio
import time
from typing import Any

import orjson
import redis

from semtag.counts.store import open_store
from semtag.errors import SemtagError

from .kafka.cluster import Cluster, retention_warning
from .monitor import REPORT_SECONDS, report_channel
from .settings import Settings

Facts = dict[str, Any]


async def gather_status(settings: Settings) -> Facts:
    kafka, model, workers = await asyncio.gather(
        _kafka(settings), asyncio.to_thread(_model, settings), asyncio.to_thread(_workers, settings)
    )
    return {"kafka": kafka, "model": model, "workers": workers}


async def _kafka(settings: Settings) -> Facts:
    inputs = {"tagger": [settings.documents_topic], "trainer": list(settings.training_topics)}
    try:
        async with Cluster(settings) as cluster:
            groups = {}
            for service, topics in inputs.items():
                backlog = await cluster.backlog(settings.group(service), topics)
                lag = sum(each.lag for each in backlog.values())
                groups[service] = {"lag": lag, "warning": retention_warning(backlog)}
            unread = await cluster.backlog(settings.group("nobody"), [settings.rejected_topic])
    except SemtagError as error:
        return {"error": str(error)}
    return {
        "brokers": settings.brokers,
        "groups": groups,
        "rejected": sum(each.lag for each in unread.values()),
    }


def _model(settings: Settings) -> Facts:
    try:
        with open_store(settings.model) as store:
            summary = store.summary()
    except SemtagError as error:
        return {"error": str(error)}
    return {
        "location": store.name,
        "version": summary.version,
        "age_seconds": summary.updated and time.time() - summary.updated,
        "bytes": summary.nbytes,
        "budget": summary.budget,
        "documents": summary.documents,
    }


def _workers(settings: Settings) -> list[Facts] | None:
    """Those that report within two rounds; None if there is no Redis to hear them through."""
    if not (settings.model_in_redis or settings.redis):
        return None
    reports = {}
    try:
        with redis.Redis.from_url(settings.redis_url, retry=None) as client, client.pubsub() as channel:
            channel.subscribe(report_channel(settings))
            until = time.monotonic() + 2 * REPORT_SECONDS
            while (left := until - time.monotonic()) > 0:
                if message := channel.get_message(ignore_subscribe_messages=True, timeout=left):
                    report = orjson.loads(message["data"])
                    reports[report["service"], report["worker"]] = _digest(report)
    except (redis.RedisError, OSError, ValueError):
        return None
    return [reports[key] for key in sorted(reports)]


def _digest(report: Facts) -> Facts:
    samples = report.pop("metrics")
    values = {name.removeprefix("semtag_"): value for name, labels, value in samples if not labels}
    rejected = {
        labels["reason"]: int(value) for name, labels, value in samples if name == "semtag_rejected_total"
    }
    counts = {"documents": "documents_total", "words": "words_total", "model_version": "model_version"}
    counts["memory_bytes"] = "process_resident_memory_bytes"
    facts: Facts = {key: int(values[name]) for key, name in counts.items() if name in values}
    if values.get("content_words_total"):
        facts["coverage"] = values["senses_total"] / values["content_words_total"]
    if finished := values.get("latency_seconds_count"):
        buckets = [
            (float(labels["le"]), value)
            for name, labels, value in samples
            if name.endswith("latency_seconds_bucket")
        ]
        facts["latency_p99_under_seconds"] = min(
            bound for bound, below in buckets if below >= 0.99 * finished
        )
    return report | facts | {"rejected": rejected}


def describe_status(status: Facts) -> list[str]:
    kafka, model, workers = status["kafka"], status["model"], status["workers"]
    lines = [f"Kafka    {kafka['error']}" if "error" in kafka else _describe_kafka(kafka)]
    lines.append(f"model    {model['error']}" if "error" in model else _describe_model(model))
    for service, group in kafka.get("groups", {}).items():
        running = (
            ""
            if workers is None
            else f"{sum(each['service'] == service for each in workers) or 'none'} running, "
        )
        lines.append(f"{service:8} {running}{group['lag']:,} records behind")
        lines += [f"         ! {group['warning']}"] if group["warning"] else []
    for worker in workers or []:
        lines += [
            "",
            f"{worker['service']} {worker['worker']}: {worker['state']}",
            f"  {_describe_worker(worker)}",
        ]
        lines += [f"  ! {problem}" for problem in worker["problems"]]
    return lines


def _describe_kafka(kafka: Facts) -> str:
    return f"Kafka    {','.join(kafka['brokers'])}, {kafka['rejected']:,} rejected records"


def _describe_model(model: Facts) -> str:
    parts = [model["location"], f"version {model['version']}"]
    if model["age_seconds"]:
        parts.append(f"changed {model['age_seconds']:,.0f} s ago")
    parts.append(
        f"{model['bytes'] / 1e6:,.1f} MB" + (f" of {model['budget'] / 1e6:,.0f}" if model["budget"] else "")
    )
    parts += [f"{name} from {documents:,} documents" for name, documents in model["documents"].items()]
    return "model    " + ", ".join(parts)


def _describe_worker(worker: Facts) -> str:
    phrases = {
        "documents": "{:,} documents",
        "words": "{:,} words",
        "coverage": "coverage {:.0%}",
        "latency_p99_under_seconds": "99% done within {:g} s",
        "model_version": "model version {}",
    }
    parts = [phrase.format(worker[key]) for key, phrase in phrases.items() if key in worker]
    parts += [f"{count:,} rejected as {reason}" for reason, count in worker["rejected"].items()]
    if "memory_bytes" in worker:
        parts.append(f"{worker['memory_bytes'] / 1e6:,.0f} MB of memory")
    return ", ".join(parts)
