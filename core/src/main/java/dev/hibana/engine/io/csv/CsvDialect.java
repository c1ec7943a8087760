package dev.hibana.engine.io.csv;

/**
 * How a file's cells are set apart.
 *
 * @param padded whether spaces follow each separator and may stand around quotes
 */
record CsvDialect(char separator, boolean padded) {
    /** The separators that are tried, the likeliest first. */
    static final String SEPARATORS = ",;\t|";

    static String show(char separator) {
        return separator == '\t' ? "'\\t'" : "'" + separator + "'";
    }
}
