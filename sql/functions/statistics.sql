-- The 97.5% quantile of Student's t, to three decimals, by the expansion of Fisher (1925).
CREATE OR REPLACE FUNCTION floodloss.t_975(df float8) RETURNS float8
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE AS $$
    SELECT CASE
        WHEN df < 5 THEN (ARRAY[12.7062, 4.3027, 3.1824, 2.7764])[df::integer]
        ELSE 1.959964 + 2.372272 / df + 2.822499 / df ^ 2 + 2.555850 / df ^ 3 + 1.589534 / df ^ 4
    END
$$;
