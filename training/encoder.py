"""Recipe for assets/encoder: all-MiniLM-L6-v2, rounded to 8 bits and otherwise unchanged."""

from transformers import AutoTokenizer, BertModel

from graphnlp_core.encoder import FOLDER
from graphnlp_core.runtime.weights import save_weights

SOURCE = "sentence-transformers/all-MiniLM-L6-v2"


def main() -> None:
    model = BertModel.from_pretrained(SOURCE, add_pooling_layer=False)
    save_weights(model.state_dict(), FOLDER / "weights.safetensors")
    # Attention dropout would keep fine-tuning off the fused attention kernel.
    model.config.attention_probs_dropout_prob = 0.0
    model.config.to_json_file(FOLDER / "config.json")
    tokenizer = AutoTokenizer.from_pretrained(SOURCE).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.save(str(FOLDER / "tokenizer.json"), pretty=False)


if __name__ == "__main__":
    main()
