"""Making classic levels: their design source, the generator, and retuning."""
