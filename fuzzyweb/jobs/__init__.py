"""Background work in which the database row is the truth, and a message only a nudge.

models          the row, and the states it goes through
queues          publishing, cancelling and waiting, for the side that asks
worker          claiming a row and doing its work under a heartbeat
sweeper         repairing what crashes and lost messages leave behind
folder_broker   the embedded broker
"""
