"""Compose blocks of talk from the values and phrasings in lists/.

The written blocks give breadth. These give the many near-identical pairs from which a small model
learns that the label hangs on which thing is meant, and not on how the sentence is put.
"""

import random
import re
from collections.abc import Callable
from string import Template

from corpus import FOLDER, Block, Filler, slot_values

# An older statement, the later ones that outdate it, and the later ones that do not.
Case = tuple[str, list[str], list[str]]


def read_lists() -> dict[str, list[str]]:
    """Return the entries of every [list] under lists/."""
    lists: dict[str, list[str]] = {}
    for path in sorted((FOLDER / "lists").glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                entries = lists.setdefault(line.strip("[]"), [])
            elif line and not line.startswith("#"):
                entries += line.split("; ")
    return lists


def sentence(text: str) -> str:
    """Return the text with a capital at the start and a stop at the end."""
    return text[0].upper() + text[1:] + ("" if text[-1] in ".!?" else ".")


def conjugate(text: str, subject: str) -> str:
    """Put a subject in place of $s, and make the verbs agree with it."""
    if subject != "I":
        return text.replace("$s", subject).replace("~", "")
    for third, first in (("$s's", "my"), ("$s isn't", "I'm not"), ("$s is", "I'm"), ("$s has", "I have")):
        text = text.replace(third, first)
    return re.sub(r"~e?s", "", text.replace("$s", "I"))


def bare(when: str) -> str:
    """Return a time without its preposition."""
    return re.sub(r"^(on|at|in) ", "", when)


class Generator:
    """Draws blocks at random. Each recipe method makes one kind."""

    def __init__(self, rng: random.Random) -> None:
        self.rng, self.lists, self.values = rng, read_lists(), slot_values()

    def block(self) -> Block:
        """Return a new block. Recipes are weighted by how many distinctions they have to teach."""
        recipes: dict[Callable[[], Case], int] = {
            self.taste: 10,
            self.attribute: 22,
            self.task: 5,
            self.goal: 2,
            self.log: 4,
            self.event: 5,
            self.figure: 5,
            self.tally: 1,
            self.tooling: 1,
            self.chat: 4,
            self.study: 3,
            self.unchanged: 13,
            self.discussion: 2,
            self.pleasantry: 2,
        }
        [recipe] = self.rng.choices(list(recipes), list(recipes.values()))
        old, updates, compatible = recipe()
        updates, compatible = [sentence(s) for s in updates], [sentence(s) for s in compatible]
        return Block(recipe.__name__, sentence(old), "", updates, compatible)

    def fill(self, text: str, **words: str) -> str:
        """Resolve <lists>, then {slots}, then $words."""
        while found := re.search(r"<([a-z-]+)>", text):
            text = text.replace(found[0], self.rng.choice(self.lists[found[1]]), 1)
        return Template(Filler(self.values, self.rng).text(text)).safe_substitute(words)

    def say(self, name: str, **words: str) -> str:
        """Return one entry of the named list, filled in."""
        return self.fill(f"<{name}>", **words)

    def distinct(self, template: str, count: int) -> list[str]:
        """Return several different fillings of a template."""
        found: dict[str, None] = {}
        while len(found) < count:
            found[self.fill(template)] = None
        return list(found)

    def sometimes(self, text: str, name: str) -> str:
        """Follow the text, now and then, with a sentence from the named list."""
        return f"{sentence(text)} {self.say(name)}" if self.rng.random() < 0.2 else text

    def taste(self) -> Case:
        """A like or dislike is reversed, or the speaker has a view on something else."""
        kind = self.say("taste")
        a, b, c, left = self.distinct(f"<{kind}>", 4)

        def view(name: str, x: str, y: str = c) -> str:
            x, y = self.say(f"of-{kind}", x=x), self.say(f"of-{kind}", x=y)
            reason = "gripe" if name in ("dislikes", "cooled") else "praise"
            return self.sometimes(self.say(name, x=x, y=y), self.rng.choice([reason, "because"]))

        others = [view(n, b) for n in ("likes", "dislikes", "cooled", "warmed", "switched")]
        if self.rng.random() < 0.3:
            old = view(self.rng.choice(["dislikes", "dislikes", "cooled"]), a)
            updates = [view(n, a) for n in ("warmed", "warmed", "likes", "unbothered")]
            return old, [*updates, view("switched", b, a)], [*others, view("dislikes", a)]
        olds = [view("likes", a), view("likes", a), view("warmed", a), view("switched", left, a)]
        updates = [view(n, a) for n in ("cooled", "cooled", "switched", "switched", "dislikes")]
        same = [view("still", a), view("likes", a), view("switched", b, a)]
        return self.rng.choice(olds), updates, others + same

    def attribute(self) -> Case:
        """Something about a subject changes, or something else does, or the same for another."""
        kind = self.say("kind")
        subject, other = self.namesakes(kind)
        if kind == "person" and self.rng.random() < 0.3:
            subject = "I"

        # A later note often shortens "the bath tap" to "the tap".
        shorten = subject.startswith("the ") and subject.count(" ") == 2 and self.rng.random() < 0.2
        again = f"the {subject.split()[-1]}" if shorten else subject

        def lines(entry: str, who: str, later: str) -> list[str]:
            """Return a statement, then the same with a new value, a change, and a restatement."""
            state, change, values = entry.split("/")
            w, v = self.distinct("{" + values.lstrip("=").replace(",", "|") + "}", 2)
            # The innermost choices name the topic, so they must fall alike in every line.
            topic = Filler(self.values, self.rng)
            state, change = (re.sub(r"\{[^{}$]*\}", lambda m: topic.text(m[0]), t) for t in (state, change))
            forms = ((state, w, who), (state + "{|||| now}", v, later), (change, v, later), (state, w, later))
            return [conjugate(self.fill(form, v=value, w=w), name) for form, value, name in forms]

        entries = self.lists[f"{kind}-attribute"]
        entry, *unrelated = self.rng.sample(entries, min(len(entries), 2))
        old, restated, changed, same = lines(entry, subject, again)
        extra, further = (conjugate(text, subject) for text in self.distinct(f"<{kind}-extra>", 2))
        if self.rng.random() < 0.12:
            return extra, [], [further, restated]
        if "/=" not in entry and self.rng.random() < 0.15:
            # A change is outdated in its turn, here by a return to the first value.
            back = re.sub(r"\b(is|are) (?=on |at |in )", r"\1 back ", same, count=1)
            return self.rng.choice([changed, restated]), [back + self.fill("{|| again| after all}")], [extra]
        others = [text for text in lines(entry, other, other)[1:3] if other in text]
        if unrelated:
            # A change may end the subject altogether, and with it every attribute. Only people outlast theirs.
            others += lines(unrelated[0], subject, again)[1 : 3 if kind == "person" else 2]
        updates = [changed] if "/=" in entry else [restated, changed, changed]
        return old, updates, [*others, extra, further, same, self.say("unsettled", f=restated)]

    def namesakes(self, kind: str) -> list[str]:
        """Return two subjects of a kind, which often differ in only one word."""
        template = self.rng.choice(self.lists[kind])
        return self.distinct(template if "|" in template and self.rng.random() < 0.6 else f"<{kind}>", 2)

    def task(self) -> Case:
        """A to-do is done or dropped, or another one is, often with the same verb."""

        def forms(entry: str, index: int) -> dict[str, str]:
            verbs, objects = entry.split(": ")
            thing = objects.split(", ")[index]
            phrases = (f"{verb} {thing}" for verb in verbs.split("/"))
            return {"object": thing, **dict(zip(("do", "doing", "done"), phrases, strict=True))}

        entry, unrelated = self.distinct("<task>", 2)
        i, j = self.rng.sample(range(entry.count(", ") + 1), 2)
        a, b = forms(entry, i), forms(self.rng.choice([entry, unrelated]), j % 5)
        if a == b:
            b = forms(unrelated, 0)
        updates = [self.say(name, **a) for name in ("done", "done", "dropped")]
        others = [self.say(name, **b) for name in ("need", "need", "done", "dropped")]
        return self.say("need", **a), updates, [*others, self.say("pending", **a)]

    def habits(self) -> list[tuple[Callable[[str], str], Callable[[str], str], list[str]]]:
        """Return two habits: how each is put as an aim and as a record, and two amounts for it."""

        def spending(x: str) -> tuple[Callable[[str], str], Callable[[str], str], list[str]]:
            return (
                lambda v: self.say("spending", x=x, v=v),
                lambda v: self.say("spent", x=x, v=v + self.fill("{|.{num}}")),
                self.distinct("{price}", 2),
            )

        def habit(entry: str) -> tuple[Callable[[str], str], Callable[[str], str], list[str]]:
            aim, record, amount = entry.split("/")
            return (
                lambda v: self.fill(aim, v=v),
                lambda v: self.fill(record, v=v),
                self.distinct(amount, 2),
            )

        if self.rng.random() < 0.55:
            return [spending(x) for x in self.distinct("<expense>", 2)]
        while True:
            entries = self.rng.sample(self.lists["habit"], 2)
            if not all("steps" in entry for entry in entries):
                return [habit(entry) for entry in entries]

    def goal(self) -> Case:
        """A goal gets a new amount, or another goal is set, or a day's result is noted."""
        (aim, record, (v, w)), (other, _, (u, _)) = self.habits()

        def state(name: str, x: str) -> str:
            return self.sometimes(self.say(name, x=x), "motive")

        updates = [state("aim", aim(w)), state("aim", aim(w)), state("reaim", aim(w))]
        others = [state(name, other(u)) for name in ("aim", "aim", "reaim")]
        same = [state("aim", aim(v)), self.say("logged", x=record(w))]
        return state("aim", aim(v)), updates, others + same

    def log(self) -> Case:
        """A record of one occasion stands beside the next, unless it is called a mistake."""
        (aim, record, (v, w)), _ = self.habits()
        if self.rng.random() < 0.45:
            x = self.say("expense")

            def purchase() -> str:
                price = self.fill("{${n}|${num}}{|.{num2}|.{num2}}")
                bought = self.say("logged", x=self.say("spent", x=x, v=price))
                return self.rng.choice([bought, bought, self.say("receipt", x=x, v=price)])

            return purchase(), [], [purchase()]
        later = [self.say("logged", x=record(w)) for _ in range(4)] + [self.say("aim", x=aim(w))]
        mistakes = [self.say("misrecorded", x=record(w), w=v)] if self.rng.random() < 0.25 else []
        return self.say("logged", x=record(v)), mistakes, later

    def event(self) -> Case:
        """An appointment moves or is called off, or another one does."""
        (a, b), (v, w) = self.distinct("<event>", 2), self.distinct("<when>", 2)
        t = bare(w)
        updates = [self.say(name, x=a, w=w, t=t) for name in ("moved", "moved", "cancelled")]
        others = [self.say(name, x=b, w=w, t=t) for name in ("booked", "moved", "cancelled")]
        updates.append(self.say("booked", x=a, w=w).replace(" a ", " the "))
        if self.rng.random() < 0.3:
            moved_on = [self.say(name, x=a, w=v, t=bare(v)) for name in ("moved", "moved-again")]
            return updates[0], moved_on, [self.say("moved-again", x=b, w=v, t=t)]
        same = [
            self.say("around", x=a),
            self.say("booked", x=a, w=v),
            self.say("aside", x=f"the {a}"),
        ]
        return self.asking(self.say("booked", x=a, w=v)), updates, others + same

    def asking(self, fact: str) -> str:
        """Set a fact, half the time, inside a request for help."""
        frames = [
            "$f, {and|so|but} <request>",
            "<worry>, {and|but|since|now that|given that|considering} $f",
            "<worry>, and $f, <request>",
        ]
        frame = self.rng.choice(frames) if self.rng.random() < 0.5 else "$f"
        return self.fill(frame, f=fact, x=self.say("problem"))

    def figure(self) -> Case:
        """A figure of a project changes, or a different figure does, or that of another project."""
        (a, shape), (b, other) = (e.split("/") for e in self.rng.sample(self.lists["measure"], 2))
        (v, w, earlier), (u, t) = self.distinct(shape, 3), self.distinct(other, 2)
        mine, theirs = self.distinct("<owner>", 2)
        others = [self.say(name, x=b, v=u, w=t) for name in ("stands", "became")]
        old = new = a
        if self.rng.random() < 0.5:
            old = f"{a} for {mine}"
            new = self.rng.choice([old, a, f"{mine} {a.split(' ', 1)[-1]}"])
            others += [self.say(n, x=f"{a} for {theirs}", v=w, w=v) for n in ("stands", "became")]
        others += [self.say("supposed", x=new, v=w), self.say("stands", x=new, v=v)]
        others += [self.say("aside", x=new), self.say("became", x=new, v=v, w=w)]
        updates = [self.say(name, x=new, v=w, w=v) for name in ("stands", "became", "became")]
        first = self.say(self.rng.choice(["stands", "stands", "became"]), x=old, v=v, w=earlier)
        return self.asking(first), [*map(self.asking, updates)], [*map(self.asking, others)]

    def tally(self) -> Case:
        """A running total grows, or something else is counted."""
        a, b = (entry.split("/") for entry in self.distinct("<tally>", 2))
        v, w = sorted(self.distinct(self.rng.choice(["{n}", "{num}"]), 2), key=int)

        def count(what: list[str], amount: str) -> str:
            return self.asking(self.say("counted", d=what[0], x=what[1], v=amount))

        return count(a, v), [count(a, w), count(a, w)], [count(b, w), count(a, v)]

    def tooling(self) -> Case:
        """A tool is replaced, or another is taken up for another purpose."""
        (a, b, c), (p, q) = self.distinct("<tool>", 3), self.distinct("<purpose>", 2)
        others = [self.say("uses", x=b, p=q), self.say("migrated", x=b, y=c, p=q)]
        others += [self.say("worry", x=a), self.say("uses", x=a, p=q)]
        updates = [self.asking(self.say("migrated", x=a, y=b, p=p)) for _ in range(2)]
        return self.asking(self.say("uses", x=a, p=p)), updates, [*map(self.asking, others)]

    def chat(self) -> Case:
        """Friendly talk on one topic, which revises nothing."""
        x = self.say("interest", hobby=self.say("hobby"))

        def turn() -> str:
            remarks = (self.say("chat", x=x) for _ in range(self.rng.choice([1, 1, 2])))
            return " ".join(map(sentence, remarks))

        return turn(), [], [turn(), turn()]

    def study(self) -> Case:
        """Requests for help, or pieces of advice, on one topic, which revise nothing."""
        x = self.say(self.rng.choice(["problem", "owner"]))
        forms = ["{<worry>|<aside>}", "<worry>, and <aside>", "<manual>", "<exercise>", "<working>, so <working>"]
        form = self.rng.choice(forms)
        return self.fill(form, x=x), [], [self.fill(form, x=x) for _ in range(2)]

    def unchanged(self) -> Case:
        """A fact is put another way, or a like event or a like fact joins it."""
        group = self.say(self.rng.choice(["unchanged", "retold", "thread", "thread", "profile", "profile", "profile"]))
        old, *later = self.rng.sample(group.split("/"), 3)
        return old, [], later

    def pleasantry(self) -> Case:
        """Greetings, goodbyes and captions, which state nothing that lasts."""
        form = self.rng.choice(["<farewell>", "<parting>", "<parting>! <parting>", "a {photo|picture} of <scene>"])
        return self.fill(form), [], [self.fill(form)]

    def discussion(self) -> Case:
        """Opinions and explanations in one field, which revise nothing."""
        field = self.say("field")

        def remark() -> str:
            musings = self.rng.sample(self.lists["musing"], self.rng.choice([1, 2]))
            return " ".join(sentence(self.fill(m.replace("<field>", field, 1))) for m in musings)

        return remark(), [], [remark()]
