"""Ordinary sentences on which a model's typical vector and its spread are measured.

They are part of the method: a change here changes every score that standardises on them.
"""

REFERENCE_TEXTS = (
    "The council approved a new bridge over the river, although few residents wanted it.",
    "She opened the window and listened to the rain for a while.",
    "How much does a ticket to the coast cost in winter?",
    "In 1987, the company moved its offices to Toronto and hired 240 engineers.",
    "Mix the flour with two eggs, then bake the dough until it turns brown.",
    "Nobody knows why the old king left his army at the border.",
    "These cells produce a protein that protects the plant against cold.",
    "I don't think we should have paid so much for that car.",
    "The visitors scored twice in the second half and won the match.",
    "If the program fails to start, check whether your disk is full.",
    "Her third novel, published after the war, was translated into eleven languages.",
    "Prices fell sharply on Tuesday as banks reported heavy losses.",
    "Two children are playing with a dog in the garden.",
    '"We will appeal," the lawyer told reporters outside the court.',
    "Mount Kenya lies just south of the equator, about 150 kilometres from Nairobi.",
    "You can learn to play most songs by ear, but it takes years of practice.",
)
