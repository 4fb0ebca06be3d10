class PaymentError(Exception):
    pass


def charge(store, order):
    if order.cents <= 0:
        raise PaymentError("nothing to charge")
    store.record(order.id, order.customer, order.cents)


def refund(store, order):
    if store.balance(order.customer) < order.cents:
        raise PaymentError("the refund is more than was paid")
    store.record(order.id, order.customer, -order.cents)


HANDLERS = {"charge": charge, "refund": refund}
