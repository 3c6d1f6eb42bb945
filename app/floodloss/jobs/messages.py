"""Waking workers. Every message says the same, "claim the next unit", so none is precious."""

from contextlib import suppress

from celery import Celery
from kombu.exceptions import ChannelError, OperationalError
from redis import RedisError

from floodloss.db import Database
from floodloss.settings import lease_s

TASK = "floodloss.work"
MOST_WAITING = 500  # However large a job is. Sweeps add more as these are used.
BROKER_ERRORS = (OperationalError, RedisError, OSError)


def celery_app(broker_url: str) -> Celery:
    app = Celery("floodloss", broker=broker_url, set_as_current=False)
    app.conf.update(
        task_ignore_result=True,
        task_publish_retry=False,
        broker_connection_max_retries=None,
        broker_transport_options={
            "socket_connect_timeout": 5,
            "socket_timeout": 5,
            "socket_keepalive": True,
            "visibility_timeout": lease_s(),
        },
    )
    return app


def queue_name(db: Database) -> str:
    """Several databases may share one Redis."""
    return f"floodloss.{db.info.dbname}"


def reachable(broker_url: str) -> bool:
    with suppress(*BROKER_ERRORS), celery_app(broker_url).connection_for_write() as connection:
        connection.ensure_connection(max_retries=0)
        return True
    return False


def top_up(db: Database, app: Celery) -> None:
    """See that a message waits for each queued unit.

    Redis being down is no error: every worker calls this every few seconds.
    """
    if not (wanted := db.one("units.count_up_to", most=MOST_WAITING)["units"]):
        return
    queue = queue_name(db)
    with suppress(*BROKER_ERRORS), app.connection_for_write() as connection:
        connection.ensure_connection(max_retries=0)
        with suppress(ChannelError):  # In Redis, an empty queue does not exist.
            wanted -= connection.default_channel.queue_declare(queue, passive=True).message_count
        producer = app.amqp.Producer(connection)
        for _ in range(wanted):
            app.send_task(TASK, queue=queue, producer=producer)
