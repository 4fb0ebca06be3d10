import logging
import signal
import time

from shop.pay import HANDLERS, PaymentError
from shop.spool import Spool
from shop.store import Store

log = logging.getLogger(__name__)


class App:
    def __init__(self, settings):
        self.settings = settings
        self.spool = Spool(settings.spool)
        self.stopping = False

    def run(self, once=False):
        signal.signal(signal.SIGTERM, self.stop)
        self.store = Store(self.settings.database)
        try:
            self.loop(once)
        finally:
            self.store.close()

    def loop(self, once):
        while not self.stopping:
            order = self.spool.peek()
            if order is None:
                if once:
                    break
                time.sleep(self.settings.pause)
                continue
            try:
                HANDLERS[order.kind](self.store, order)
            except PaymentError as error:
                log.warning("order %s failed: %s", order.id, error)
                self.spool.file_away(order, "failed")
            else:
                self.spool.file_away(order, "done")

    def stop(self, signum, frame):
        self.stopping = True
