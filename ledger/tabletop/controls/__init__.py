"""The controls of a table game: what can be done now, as data for buttons and forms.

They are made from the game's verbs, by trying actions on its rules. A game adds only an `Outlook`,
which says whose turn it is and which verbs come first.

The words are in `control.toml`, in the game's wording folder:

    verb.move = [...]                 the label of the verb `move`
    field.inches = [...]              the label of a field or a flag, in any verb
    field_of.shoot.inches = [...]     its label in one verb, if that differs
    choice.north = [...]              a fixed choice, if `term.FIELD.north` will not do

A test wants a label for every verb and field. Without one, a page shows the typed word.
"""
