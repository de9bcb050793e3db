name: witness
description: Find out whether a pull request's tests could ever fail without its changes
inputs:
  base:
    description: The commit that the change starts from, and whose settings judge it. By default the event tells.
    default: ""
  args:
    description: More flags for witness, such as -C DIR, quoted as for a shell
    default: ""
  fail:
    description: Whether a change that fails the check fails the job
    default: "true"
  comment:
    description: Whether to keep a comment on the pull request up to date, which takes `pull-requests:write`
    default: "false"
  token:
    description: The token to comment with. It is not in the tests' environment.
    default: ${{ github.token }}
  cache:
    description: Whether to keep checkouts and builds between runs
    default: "true"
outputs:
  verdict:
    description: driven, undriven, no-tests, inconclusive or no-production-hunks
    value: ${{ steps.witness.outputs.verdict }}
  receipt:
    description: The path of the receipt
    value: ${{ steps.witness.outputs.receipt }}
runs:
  using: composite
  steps:
    - name: Restore the cache
      if: inputs.cache == 'true'
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/witness-kept
        key: witness-${{ runner.os }}-${{ runner.arch }}-${{ github.job }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: witness-${{ runner.os }}-${{ runner.arch }}-${{ github.job }}-
    - name: Install witness
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: python3 -B "$GITHUB_ACTION_PATH/action/main.py" install
    - name: Witness the change
      id: witness
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        ARGS: ${{ inputs.args }}
        FAIL: ${{ inputs.fail }}
      run: python3 -B "$GITHUB_ACTION_PATH/action/main.py" check
    - name: Comment on the pull request
      if: ${{ !cancelled() && inputs.comment == 'true' }}
      shell: bash
      env:
        ARGS: ${{ inputs.args }}
        TOKEN: ${{ inputs.token }}
      run: python3 -B "$GITHUB_ACTION_PATH/action/main.py" comment
    # A run that fails is the one that will be repeated, so its cache is saved too.
    - name: Save the cache
      if: ${{ !cancelled() && inputs.cache == 'true' }}
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/witness-kept
        key: witness-${{ runner.os }}-${{ runner.arch }}-${{ github.job }}-${{ github.run_id }}-${{ github.run_attempt }}
