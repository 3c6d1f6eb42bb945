CREATE OR REPLACE PROCEDURE floodloss.create_reader(login text, verifier text)
LANGUAGE plpgsql AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = login) THEN
        EXECUTE format('CREATE ROLE %I LOGIN NOINHERIT PASSWORD %L', login, verifier);
    END IF;
END $$;

-- Let a login read the reports and datasets, and close its ways of filling the disk.
CREATE OR REPLACE PROCEDURE floodloss.grant_reader(login text)
LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('GRANT CONNECT ON DATABASE %I TO %I', current_database(), login);
    EXECUTE format('GRANT USAGE ON SCHEMA report, datasets TO %I', login);
    EXECUTE format('GRANT SELECT ON ALL TABLES IN SCHEMA report, datasets TO %I', login);
    EXECUTE format('ALTER DEFAULT PRIVILEGES IN SCHEMA datasets GRANT SELECT ON TABLES TO %I', login);
    IF current_setting('is_superuser')::boolean THEN
        EXECUTE format('ALTER ROLE %I SET temp_file_limit = %L', login, '4GB');
        EXECUTE format('REVOKE TEMPORARY ON DATABASE %I FROM PUBLIC', current_database());
        REVOKE EXECUTE ON FUNCTION lo_creat(integer), lo_create(oid), lo_from_bytea(oid, bytea)
            FROM PUBLIC;
        -- This writes to the log even in a read-only transaction. Its arguments differ by version.
        EXECUTE (
            SELECT format('REVOKE EXECUTE ON FUNCTION %s FROM PUBLIC', string_agg(oid::regprocedure::text, ', '))
            FROM pg_proc WHERE proname = 'pg_logical_emit_message'
        );
    END IF;
END $$;

-- The settings are defaults that keep a forgotten session from blocking others. Grants are the guard.
CREATE OR REPLACE PROCEDURE floodloss.create_personal_reader(login text, verifier text)
LANGUAGE plpgsql AS $$
BEGIN
    CALL floodloss.create_reader(login, verifier);
    CALL floodloss.grant_reader(login);
    EXECUTE format('ALTER ROLE %I CONNECTION LIMIT 10 PASSWORD %L', login, verifier);
    EXECUTE format('ALTER ROLE %I SET default_transaction_read_only = on', login);
    EXECUTE format('ALTER ROLE %I SET statement_timeout = %L', login, '5min');
    EXECUTE format('ALTER ROLE %I SET idle_in_transaction_session_timeout = %L', login, '5min');
    EXECUTE format('ALTER ROLE %I SET jit = off', login);
END $$;

CREATE OR REPLACE PROCEDURE floodloss.drop_reader(login text)
LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('ALTER DEFAULT PRIVILEGES IN SCHEMA datasets REVOKE ALL ON TABLES FROM %I', login);
    EXECUTE format('REVOKE ALL ON ALL TABLES IN SCHEMA report, datasets FROM %I', login);
    EXECUTE format('REVOKE ALL ON SCHEMA report, datasets FROM %I', login);
    EXECUTE format('REVOKE ALL ON DATABASE %I FROM %I', current_database(), login);
    EXECUTE format('DROP ROLE %I', login);
END $$;
