"""A chat loop in which each user has a memory of their own. Type lines such as "ann: I live in York."."""

import sys

from cortext_memory import Cortext, scope

with Cortext("chat.db") as chat:
    for line in sys.stdin:
        user, _, message = line.strip().partition(": ")
        known = chat.context(message, scope=scope("users", user), asker=user)
        print(f"{user}: {message}\n{known.text}")  # give both to your language model
        chat.process(message, scope=scope("users", user), speaker=user)
