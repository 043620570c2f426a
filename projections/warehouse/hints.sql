-- Finds plain mistakes in a query. It is SQL so that the command and the browser can share it.
-- $1 is the query, $2 its error or '', and $3 whether it found nothing.
-- notes.py puts in the running totals, and the wording for each call of `say`.
WITH asked AS (
    -- The query without its comments, and its words.
    SELECT
        regexp_replace($1::VARCHAR, '--[^\n]*', '', 'g') AS query,
        regexp_extract_all(lower(query), '\w+') AS words
), compared AS (
    -- If nothing was found: each text that a column is compared with, as in team = 'Ford' or team IN ('Ford').
    SELECT
        lower(regexp_extract(found, '^\w+')) AS name,
        replace(unnest(regexp_extract_all(found, $$'((?:[^']|'')*)'$$, 1)), $$''$$, $$'$$) AS typed
    FROM asked, unnest(regexp_extract_all(
        query, $$(?i)\w+\s*(?:=\s*'(?:[^']|'')*'|in\s*\((?:\s*'(?:[^']|'')*'\s*,?)+\))$$
    )) AS comparisons (found)
    WHERE $3
), unknown AS (
    -- Those of these texts that the column never holds, with the most similar one that it does.
    SELECT
        name, typed, list(DISTINCT value ORDER BY value) AS known_values,
        array_to_string(known_values[:12], $$', '$$) AS choices,
        if(len(known_values) > 12, ', ...', '.') AS ending,
        max(jaro_winkler_similarity(lower(value), lower(typed))) AS likeness,
        arg_max(value, jaro_winkler_similarity(lower(value), lower(typed))) AS nearest
    FROM asked, compared JOIN log.known USING (name)
    WHERE view IS NULL OR list_contains(words, view)
    GROUP BY name, typed
    HAVING NOT bool_or(value = typed)
)
-- A name or a code is misspelt.
SELECT say('unknown', name, typed) || ' ' || CASE
    WHEN likeness > 0.85 THEN say('nearest', nearest)
    ELSE say('choices', choices, ending)
END AS hint
FROM unknown
UNION ALL
-- A running total is added up, and the query does not keep to one point in time.
SELECT say('running_total', view, name, instead)
FROM asked, (VALUES {running_totals}) AS totals (view, name, instead)
WHERE list_contains(words, view)
    AND regexp_matches(query, '(?i)\bsum\s*\(\s*(\w+\.)?' || name || '\s*\)')
    AND NOT list_has_any(words, if(ends_with(view, '_years'), ['year'], ['round', 'round_no', 'race', 'section']))
UNION ALL
-- A round is written as a number, or with the wrong sign.
SELECT say('round')
FROM asked
WHERE ($3 OR regexp_matches($2, 'Conversion|Cannot compare'))
    AND regexp_matches(query, $$(?i)\bround\s*([=<>!]+|between|in\s*\()\s*('\d+([-.]\d+)?'|\d)$$)
UNION ALL
-- A column of numbers is compared with text.
SELECT say('numbers')
WHERE regexp_matches($2, $$Could not convert string .* to U?INT$$)
    AND contains($1, regexp_extract($2, $$string ('[^']*')$$, 1))
UNION ALL
-- Text has curly quotes, double quotes, or none.
SELECT say('quotes')
FROM asked
WHERE regexp_matches($2, 'Referenced column|syntax error') AND (
    regexp_matches(query, '[‘’‚“”„]|=\s*"')
    OR regexp_extract($2, 'Referenced column "([^"]*)"', 1) IN (SELECT value FROM log.known)
)
UNION ALL
-- A column is looked for in the wrong view.
SELECT say('other_view', name, views)
FROM (SELECT name, string_agg(view, ', ' ORDER BY view) AS views FROM log.columns GROUP BY name)
WHERE name = lower(regexp_extract($2, 'Referenced column "([^"]*)"', 1))
ORDER BY hint
