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
    END IF;
END $$;
