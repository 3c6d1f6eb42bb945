-- Make a filled table the partition of one collection, which also builds its indexes.
CREATE OR REPLACE PROCEDURE floodloss.attach_buildings(collection bigint, filled regclass)
LANGUAGE plpgsql AS $$
DECLARE
    name text := 'buildings_' || collection;
    constraints text;
BEGIN
    -- The parent's, all checked in one scan. The last spares the attachment a scan of its own.
    SELECT string_agg(clause, ', ') INTO constraints FROM (
        SELECT format('ALTER %I SET NOT NULL', attname) FROM pg_attribute
        WHERE attrelid = 'floodloss.buildings'::regclass AND attnum > 0 AND attnotnull
        UNION ALL
        SELECT format('ADD CONSTRAINT %I %s', conname, pg_get_constraintdef(oid)) FROM pg_constraint
        WHERE conrelid = 'floodloss.buildings'::regclass AND contype = 'c'
        UNION ALL
        SELECT format('ADD CHECK (collection_id = %s)', collection)
    ) AS clauses (clause);
    EXECUTE format('ALTER TABLE %s RENAME TO %I', filled, name);
    EXECUTE format('ALTER TABLE %s SET SCHEMA floodloss_partitions', filled);
    EXECUTE format('ALTER TABLE %s %s', filled, constraints);
    EXECUTE format('ALTER TABLE %s ADD PRIMARY KEY (collection_id, source_id)', filled);
    EXECUTE format('CREATE INDEX ON %s USING gist (geom)', filled);
    EXECUTE format('ANALYZE %s', filled);
    -- Last, because it locks tables that others write to.
    EXECUTE format('ALTER TABLE floodloss.buildings ATTACH PARTITION %s FOR VALUES IN (%s)', filled, collection);
END $$;

-- Drop the versions of collections that have no name, no survey matched to them and no assessment.
CREATE OR REPLACE PROCEDURE floodloss.drop_unused_buildings()
LANGUAGE plpgsql SET lock_timeout = '2s' AS $$
DECLARE
    name text;
BEGIN
    FOR name IN
        DELETE FROM floodloss.collections
        WHERE NOT is_current
          AND NOT EXISTS (SELECT FROM floodloss.surveys WHERE collection_id = collections.id)
          AND NOT EXISTS (SELECT FROM floodloss.assessments WHERE collection_id = collections.id)
        RETURNING 'buildings_' || id
    LOOP
        EXECUTE format('ALTER TABLE floodloss.buildings DETACH PARTITION floodloss_partitions.%I', name);
        EXECUTE format('DROP TABLE floodloss_partitions.%I', name);
    END LOOP;
EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
    NULL;  -- Somebody is reading buildings. Nobody sees these, and the next call drops them.
END $$;
