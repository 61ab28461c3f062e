"""Writes a document's entities and chains as CorefUD's `Entity=` values, with udapi."""

from graphnlp_core.document import Document, Mention

ENTITY_FIELDS = "eid-etype-head-other"
NAME_TYPE = "Name"  # in `other`: this mention is a named entity, of this type


def entity_notes(document: Document, prefix: str) -> dict[tuple[int, int], str]:
    """Returns values by (sentence, word). A name in no chain is an entity of one mention."""
    if not document.entities and not document.chains:
        return {}
    from udapi.core.coref import store_coref_to_misc
    from udapi.core.document import Document as UdapiDocument

    holder = UdapiDocument()
    holder.meta["global.Entity"] = ENTITY_FIELDS
    nodes = []
    for sentence in document.sentences:
        root = holder.create_bundle().create_tree()
        nodes.append([root.create_child() for _ in sentence.words])

    # A hyphen or a bracket would end the field.
    unsafe = str.maketrans(dict.fromkeys("-(),:| ", "_"))
    names = {Mention(*entity[:3]): entity.label.translate(unsafe) for entity in document.entities}
    chained = {mention for chain in document.chains for mention in chain}
    chains = sorted([*document.chains, *((name,) for name in names if name not in chained)])
    for number, chain in enumerate(chains, start=1):
        label = next((names[mention] for mention in chain if mention in names), None)
        entity = holder.create_coref_entity(f"{prefix}e{number}", label)
        for mention in chain:
            own = nodes[mention.sentence]
            head = document.sentences[mention.sentence].head_of(mention.first, mention.end)
            made = entity.create_mention(words=own[mention.first : mention.end], head=own[head])
            if mention in names:
                made.other[NAME_TYPE] = names[mention]
    store_coref_to_misc(holder)
    return {
        (sentence, position): node.misc["Entity"]
        for sentence, own in enumerate(nodes)
        for position, node in enumerate(own)
        if node.misc["Entity"]
    }
