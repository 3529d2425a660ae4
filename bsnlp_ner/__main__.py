from bsnlp_ner.cli import main

if __name__ == "__main__":
    main(prog_name="bsnlp-ner")
